import { Keyboard, Monitor, Moon, SlidersHorizontal, Sun } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { isBuiltIn } from "../api/names";
import { Badge, Button, IconButton, Menu, showShortcuts, useShortcuts } from "../ui";
import icon from "./icon.svg";
import { Parameters } from "./Parameters";
import { screens } from "./plugins";
import { linkTo, navigate, useRoute } from "./route";
import { useScenario } from "./scenario";
import { setTheme, useTheme } from "./theme";

const THEMES = [
  { id: "system", label: "As the system", icon: Monitor },
  { id: "light", label: "Light", icon: Sun },
  { id: "dark", label: "Dark", icon: Moon },
] as const;

export function TopBar(): ReactNode {
  const route = useRoute();
  const description = useScenario((state) => state.description);
  const { theme, isDark } = useTheme();
  const [isSetting, setSetting] = useState(false);
  const title = description?.title ?? route.scenario;
  const settings = Object.entries({ ...(route.seed !== undefined && { seed: route.seed }), ...route.parameters }).map(
    (it) => it.join(" "),
  );
  const tabs = route.scenario
    ? screens.filter((screen) => !screen.suits || (description && screen.suits(description)))
    : [];
  useEffect(() => {
    document.title = title ? `${title} · mindwright` : "mindwright";
  }, [title]);
  useShortcuts(
    "Everywhere",
    tabs.map(({ id, label }, at) => ({
      keys: `Alt+${at + 1}`,
      label: `Go to ${label}`,
      run: () => navigate({ screen: id }),
    })),
  );
  return (
    <header className="top-bar">
      <a className="brand" href="#/" aria-label="Home">
        <img src={icon} alt="" width={22} height={22} />
        {!title && "mindwright"}
      </a>
      <h1 className={title ? "clip" : "unseen"}>{title ?? "Scenarios"}</h1>
      {isBuiltIn(route.scenario ?? "") && <Badge>Built-in</Badge>}
      {tabs.length > 0 && (
        <nav aria-label="Screens">
          {tabs.map(({ id, label, icon: Icon }) => (
            <a key={id} href={linkTo({ screen: id })} aria-current={id === route.screen ? "page" : undefined}>
              <Icon />
              {label}
            </a>
          ))}
        </nav>
      )}
      <span className="grow" />
      {description && !description.isRecording && (
        <Button
          tone="quiet"
          className="top-settings"
          icon={SlidersHorizontal}
          aria-label="Parameters and seed"
          title={settings.join(", ") || undefined}
          data-set={settings.length > 0}
          onClick={() => setSetting(true)}
        >
          <span className="clip">{settings.join(", ") || "Parameters"}</span>
        </Button>
      )}
      <Menu
        label="Theme"
        icon={isDark ? Moon : Sun}
        items={THEMES.map((it) => ({ ...it, isChosen: it.id === theme, run: () => setTheme(it.id) }))}
      />
      <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={showShortcuts} />
      {isSetting && description && <Parameters description={description} onClose={() => setSetting(false)} />}
    </header>
  );
}
