export { generatedFiles } from '../generated-files';
export { setUps } from '../set-ups';
