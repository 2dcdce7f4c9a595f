// What a feature's `plugin.ts` registers. Give components through `lazy`, so that they load when first shown.

import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Description } from "../api/types";

export interface Screen {
  id: string;
  label: string;
  icon: LucideIcon;
  /** Its place among the tabs. A scenario opens in the first. */
  order: number;
  component: ComponentType;
  /** Whether a scenario has this tab. */
  suits?: (description: Description) => boolean;
}

/** Another way to edit a kind of file, such as a diagram. */
export interface View {
  id: string;
  label: string;
  icon: LucideIcon;
  extensions: string[];
  component: ComponentType<{ file: string }>;
}

/** A tab beside the editor. */
export interface SidePanel {
  id: string;
  label: string;
  order: number;
  component: ComponentType<{ file: string }>;
}

export const screens: Screen[] = [];
export const views: View[] = [];
export const sidePanels: SidePanel[] = [];
/** `Thumbnail` covers the picture on a scenario's card, and is shown once the card is in sight. */
export const slots: { Thumbnail?: ComponentType<{ scenario: string }> } = {};

function place<T extends { order: number }>(list: T[], item: T): void {
  list.push(item);
  list.sort((a, b) => a.order - b.order);
}

export const registerScreen = (screen: Screen): void => place(screens, screen);
export const registerSidePanel = (panel: SidePanel): void => place(sidePanels, panel);
export const registerView = (view: View): void => void views.push(view);
