export const cursorSessionRecords = {};
