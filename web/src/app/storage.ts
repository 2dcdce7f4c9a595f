// The browser's local storage, which may be full or turned off.

export function recall<T>(key: string, otherwise: T): T {
  try {
    return (JSON.parse(localStorage.getItem(`mindwright:${key}`) ?? "null") as T | null) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Gives whether it was kept. `undefined` removes the key. */
export function keep(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(`mindwright:${key}`);
    else localStorage.setItem(`mindwright:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The rest of each key that starts with `prefix`. */
export function keysUnder(prefix: string): string[] {
  const start = `mindwright:${prefix}`;
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(start))
      .map((key) => key.slice(start.length));
  } catch {
    return [];
  }
}
