import { Search, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

type ButtonProps = ComponentProps<"button"> & { icon?: LucideIcon; tone?: "plain" | "primary" | "quiet" | "danger" };

export function Button({ icon: Icon, tone = "plain", children, className = "", ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${tone} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  isOn,
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string; isOn?: boolean }): ReactNode {
  return <Button tone="quiet" className="square" aria-label={label} title={label} aria-pressed={isOn} {...rest} />;
}

/** A label around an `input`, `select` or `textarea`, which need no class. */
export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function SearchField({ label, ...rest }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <span className="search">
      <Search />
      <input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

export function Badge({
  tone = "",
  children,
}: {
  tone?: "" | "accent" | "good" | "warning" | "danger";
  children: ReactNode;
}): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** A pane's heading with its tools, over contents that scroll. */
export function Panel({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="column" aria-label={title}>
      <div className="toolbar">
        <h2 className="caption grow clip">{title}</h2>
        {tools}
      </div>
      <div className="scroll" tabIndex={0}>
        {children}
      </div>
    </section>
  );
}
