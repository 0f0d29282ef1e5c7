export { namesIn } from '../../features/plans/lint/names/javascript';
