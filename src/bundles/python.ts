export { namesIn } from '../lint/names/python';
