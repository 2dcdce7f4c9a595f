import { create } from "zustand";
import { keep, recall } from "../../app/storage";

/** The name that games are kept under. */
export const usePerson = create<string>(() => String(recall("play:person", "")));

export function setPerson(name: string): void {
  usePerson.setState(name, true);
  keep("play:person", name);
}
