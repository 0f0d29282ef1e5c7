import { loadBundle } from '../../system/plugin/load-bundle';

/** The word classes are large, and only a prompt or a stop needs them. */
export const loadRouter = () => loadBundle<typeof import('../../app/bundles/route')>('route');
