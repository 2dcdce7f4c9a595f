import { Eye } from "lucide-react";
import { lazy } from "react";
import { registerScreen, registerSidePanel, slots } from "../../app/plugins";
import { onWhyNot } from "../../documents/activity";

registerScreen({ id: "watch", label: "Watch", icon: Eye, order: 10, component: lazy(() => import("./Watch")) });
registerSidePanel({ id: "game", label: "Game", order: 10, component: lazy(() => import("./Beside")) });
slots.Thumbnail = lazy(() => import("./Thumbnail"));
onWhyNot((place) => void import("./game/editor").then(({ askAt }) => askAt(place)));
