import "./app.css";
import { useEffect, type ReactNode } from "react";
import { useConnection } from "../api/call";
import { openFile } from "../documents/places";
import { Boundary, Loading, Notice, ShortcutSheet, Toasts } from "../ui";
import { Home } from "../features/home/Home";
import { screens } from "./plugins";
import { navigate, useRoute } from "./route";
import { TopBar } from "./TopBar";
import { useWorkspace } from "./workspace";

export function App(): ReactNode {
  const id = useRoute((route) => route.screen);
  const scenario = useRoute((route) => route.scenario);
  const isReady = useWorkspace((state) => !!state.workspace);
  const connection = useConnection();
  const Screen = id === "open" ? Arrival : (screens.find((screen) => screen.id === id)?.component ?? Home);
  return (
    <>
      <TopBar />
      <main>
        {connection === "lost" && (
          <Notice tone="warning">
            The studio cannot be reached. Your edits are kept in this browser, and it will reconnect.
          </Notice>
        )}
        {connection === "refused" && (
          <Notice tone="warning">
            The studio was restarted. Open the new link that it printed: your edits will be there.
          </Notice>
        )}
        <Boundary key={`${id} ${scenario}`}>{isReady ? <Screen /> : <Loading />}</Boundary>
      </main>
      <ShortcutSheet />
      <Toasts />
    </>
  );
}

/** Leads from the printed link to the screen that suits what it names. */
function Arrival(): ReactNode {
  useEffect(() => {
    const { file } = useRoute.getState();
    if (file) void openFile(file, { replace: true });
    else navigate({ screen: screens[0]?.id }, { replace: true });
  }, []);
  return <Loading />;
}
