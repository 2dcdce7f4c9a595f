/** A way to listen, which gives a way to stop; and a way to tell the listeners. */
export function signal<T>(): [(listener: (event: T) => void) => () => void, (event: T) => void] {
  const listeners = new Set<(event: T) => void>();
  const listen = (listener: (event: T) => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return [listen, (event) => listeners.forEach((listener) => listener(event))];
}
