import { ListChecks, Network, Workflow } from "lucide-react";
import { lazy } from "react";
import { registerView } from "../../app/plugins";

registerView({
  id: "chart",
  label: "Diagram",
  icon: Workflow,
  extensions: ["scxml"],
  component: lazy(() => import("./chart/ChartView")),
});
registerView({
  id: "tree",
  label: "Diagram",
  icon: Network,
  extensions: ["xml"],
  component: lazy(() => import("./tree/TreeView")),
});
registerView({
  id: "rules",
  label: "Form",
  icon: ListChecks,
  extensions: ["rules"],
  component: lazy(() => import("./rules/RulesForm")),
});
