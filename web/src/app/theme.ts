import { create } from "zustand";
import { keep, recall } from "./storage";

export type Theme = "system" | "light" | "dark";
const system = matchMedia("(prefers-color-scheme: dark)");

/** A canvas should draw again when `isDark` changes. */
export const useTheme = create<{ theme: Theme; isDark: boolean }>(() => ({
  theme: recall<Theme>("theme", "system"),
  isDark: false,
}));

export function setTheme(theme: Theme): void {
  const isDark = theme === "system" ? system.matches : theme === "dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  keep("theme", theme);
  useTheme.setState({ theme, isDark });
}

const follow = (): void => setTheme(useTheme.getState().theme);
system.addEventListener("change", follow);
follow();

/** A token's present value, such as that of `--accent`. */
export const token = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);

/** The colour of the nth series, agent or lane. */
export const category = (index: number): string => `var(--category-${index % 8})`;
