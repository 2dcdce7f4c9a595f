import { useEffect, useState } from "react";
import { call, problemsOf, useConnection } from "../../../api/call";
import type { Diagnostic } from "../../../api/types";

interface Answer<T> {
  answer?: T;
  problems?: Diagnostic[];
  isStale: boolean;
}

/** Asks again when the question or `version` changes, one at a time. The last answer stays meanwhile. */
export function useAnswer<T>(name: string, question: object | undefined, version?: unknown): Answer<T> {
  const connection = useConnection();
  const key = question && JSON.stringify([question, version, connection]);
  const [last, setLast] = useState<{ key?: string; answer?: T; problems?: Diagnostic[] }>({});
  const [asked, setAsked] = useState<string>();
  if (asked === last.key && key !== undefined && key !== asked) setAsked(key);
  useEffect(() => {
    if (asked === undefined) return;
    call<T>(name, (JSON.parse(asked) as object[])[0]).then(
      (answer) => setLast({ key: asked, answer }),
      (error: unknown) => setLast({ key: asked, problems: problemsOf(error) }),
    );
  }, [name, asked]);
  return question ? { ...last, isStale: last.key !== key } : { isStale: false };
}
