import "./edit.css";
import { FileText, PanelLeft } from "lucide-react";
import { useState, type ReactNode } from "react";
import { scenarioFile } from "../../api/names";
import { sidePanels } from "../../app/plugins";
import { useRoute } from "../../app/route";
import { useScenario } from "../../app/scenario";
import { keep, recall } from "../../app/storage";
import { Boundary, Button, Empty, Loading, Split, Tabs, useIsPhone } from "../../ui";
import { FileList } from "./FileList";
import { FilePane } from "./FilePane";
import { FileTabs } from "./FileTabs";

/** Below this width the list of files starts closed, to leave a diagram its room. */
const ROOMY = 1600;

export default function Edit(): ReactNode {
  const route = useRoute();
  const first = useScenario(({ description, problems }) =>
    description
      ? (description.minds[0] ?? description.files[0])?.file
      : problems.length && route.scenario
        ? scenarioFile(route.scenario)
        : undefined,
  );
  // The file that a scenario opens with stays, whatever is edited.
  const [opened, setOpened] = useState(first);
  if (first && !opened) setOpened(first);
  const file = route.file ?? opened;
  const [[isListed, setListed], isPhone] = [useState(() => recall("edit:files", innerWidth >= ROOMY)), useIsPhone()];
  const list = (isOn: boolean): void => {
    keep("edit:files", isOn);
    setListed(isOn);
  };
  const nothing = route.scenario ? (
    <Loading />
  ) : (
    <Empty icon={FileText} title="No file is open">
      Choose one from the list.
    </Empty>
  );
  const editor = file ? (
    <>
      <FileTabs file={file}>
        {!isPhone && (
          <Button tone="quiet" icon={PanelLeft} aria-expanded={isListed} onClick={() => list(!isListed)}>
            Files
          </Button>
        )}
      </FileTabs>
      <FilePane key={file} file={file} />
    </>
  ) : (
    nothing
  );
  return (
    <Split
      id="edit"
      showMainOn={file}
      panes={[
        ...(isListed || isPhone || !(file ?? route.scenario)
          ? [{ id: "files", label: "Files", size: 220, content: <FileList chosen={file} /> }]
          : []),
        { id: "editor", label: "Editor", content: editor },
        ...(file && route.scenario ? [{ id: "side", label: "World", size: 310, content: <Side file={file} /> }] : []),
      ]}
    />
  );
}

function Side({ file }: { file: string }): ReactNode {
  const [chosen, choose] = useState(sidePanels[0]?.id ?? "");
  const Panel = sidePanels.find((panel) => panel.id === chosen)?.component;
  return (
    <>
      <Tabs label="Side panels" tabs={sidePanels} chosen={chosen} onChoose={choose} />
      <Boundary key={chosen}>{Panel && <Panel file={file} />}</Boundary>
    </>
  );
}
