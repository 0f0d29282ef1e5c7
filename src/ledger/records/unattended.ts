export const unattendedRecords = {};
