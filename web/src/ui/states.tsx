import { CircleAlert, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import { Component, Suspense, type ReactNode } from "react";
import { problemsOf } from "../api/call";
import { baseName } from "../api/names";
import type { Diagnostic } from "../api/types";
import { openAt } from "../documents/places";
import { Button } from "./controls";

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }): ReactNode {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle />
      {label}
    </div>
  );
}

export function Failure({
  title,
  problems,
  onRetry,
  children,
}: {
  title: string;
  problems: Diagnostic[];
  onRetry?: () => void;
  /** Other ways out. */
  children?: ReactNode;
}): ReactNode {
  return (
    <Empty icon={CircleAlert} title={title}>
      <Diagnostics problems={problems} />
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
      {children}
    </Empty>
  );
}

/** A strip across a pane. */
export function Notice({
  tone = "accent",
  action,
  children,
}: {
  tone?: "accent" | "warning" | "danger";
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`} role="status">
      {tone === "accent" ? <Info /> : <TriangleAlert />}
      <span className="grow">{children}</span>
      {action}
    </div>
  );
}

/** Messages put names between backquotes. */
export const withCode = (text: string): ReactNode =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

/** A click on a problem opens its place. */
export function Diagnostics({ problems }: { problems: Diagnostic[] }): ReactNode {
  return (
    <ul className="diagnostics">
      {problems.map(({ severity, message, help, location }, at) => {
        const body = (
          <>
            {severity === "error" ? <CircleAlert aria-label="Error" /> : <TriangleAlert aria-label="Warning" />}
            <span className="grow">
              {withCode(message)}
              {help && <small>{withCode(help)}</small>}
            </span>
          </>
        );
        return (
          <li key={at} data-severity={severity}>
            {location ? (
              <button type="button" onClick={() => openAt(location)}>
                {body}
                <code>
                  {baseName(location.file)}:{location.line}
                </code>
              </button>
            ) : (
              <div>{body}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Shows its children's loading, and keeps their failure from the rest of the page. */
export class Boundary extends Component<{ children: ReactNode }, { problems?: Diagnostic[] }> {
  state: { problems?: Diagnostic[] } = {};

  static getDerivedStateFromError(error: unknown): { problems: Diagnostic[] } {
    return { problems: problemsOf(error) };
  }

  render(): ReactNode {
    const { problems } = this.state;
    if (problems)
      return (
        <Failure
          title="This view has failed"
          problems={problems}
          onRetry={() => this.setState({ problems: undefined })}
        />
      );
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
