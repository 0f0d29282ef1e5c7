import { underContract } from '../../features/unattended/contract';
import type { Facts } from './facts';

/** Nobody is there to answer a question: the session is headless, or the run is under a contract. */
export const nobodyThere = (facts: Facts): boolean => !facts.attended() || underContract(facts);
