import { Pencil } from "lucide-react";
import { lazy } from "react";
import { registerScreen, registerSidePanel } from "../../app/plugins";

registerScreen({ id: "edit", label: "Edit", icon: Pencil, order: 20, component: lazy(() => import("./Edit")) });
registerSidePanel({ id: "reference", label: "Reference", order: 20, component: lazy(() => import("./Reference")) });
