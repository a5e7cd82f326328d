export const OLD = "2025-11-25";
export const NEW = "2026-07-28";
export const ERAS = [OLD, NEW] as const;
export type Era = (typeof ERAS)[number];
