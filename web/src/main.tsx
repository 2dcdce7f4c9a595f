import "./ui/tokens.css";
import "./ui/ui.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { start } from "./app/start";

// Each feature registers its screens, views and panels.
import.meta.glob("./features/*/plugin.ts", { eager: true });

void start();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
