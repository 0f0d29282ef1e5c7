import { Type } from '@sinclair/typebox';

export const reviewSettings = Type.Object({}, { additionalProperties: false });
