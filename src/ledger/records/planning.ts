export const planningRecords = {};
export const planningSessionRecords = {};
