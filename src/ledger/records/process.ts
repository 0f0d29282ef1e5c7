export const processSessionRecords = {};
