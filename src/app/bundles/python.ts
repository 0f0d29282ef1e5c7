export { namesIn } from '../../features/plans/lint/names/python';
