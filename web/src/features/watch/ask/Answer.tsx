import { MessageCircleQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Empty } from "../../../ui";
import { askAboutAction } from "../game/playing";
import { keyOf, useWatch } from "../game/state";
import { Why } from "./Why";
import { WhyNot } from "./WhyNot";

export function Answer(): ReactNode {
  const question = useWatch((state) => state.question);
  if (!question)
    return (
      <Empty icon={MessageCircleQuestion} title="Ask why">
        <p>
          Click an action or a bar to see what led to it. Click a rule, node, state or memory to see what keeps it from
          running.
        </p>
        <Button onClick={askAboutAction}>Why the last action?</Button>
      </Empty>
    );
  return "event" in question ? (
    <Why key={`${question.run} ${question.event}`} {...question} />
  ) : (
    <WhyNot key={keyOf(question.part) + question.agent} {...question} />
  );
}
