export { SceneView } from "./SceneView";
export type * from "./types";
