export const shippingRecords = {};
