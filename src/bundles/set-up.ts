export { generatedFiles } from '../hosts/generated-files';
export { setUps } from '../hosts/set-ups';
