import { capitalised } from "../../ui/words";
import type { Value } from "./types";

export const plain = (name: string): string => capitalised(name.replaceAll(/[_-]/g, " "));
export const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
export const rounded = (number: number): string => String(Math.round(number * 100) / 100);

export function written(value: Value): string {
  if (Array.isArray(value)) return value.map(written).join(", ");
  if (typeof value === "object") return `#${value.link}`;
  return typeof value === "number" ? rounded(value) : String(value);
}
