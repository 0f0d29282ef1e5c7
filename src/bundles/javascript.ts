export { namesIn } from '../lint/names/javascript';
