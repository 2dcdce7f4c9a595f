// One game, as the page knows it. The server's clock runs only while this keeps asking for frames.

import { createStore } from "zustand";
import { call, CallError, problemsOf } from "../../api/call";
import type { Diagnostic } from "../../api/types";
import type { Frame, Happening, Input, Offer, Started } from "./types";

const COUNT = 3;
const COUNT_MS = 1000;

export interface State {
  phase: "counting" | "running" | "paused" | "over";
  count: number;
  frame: Frame;
  events: Happening[];
  /** Why it paused by itself. */
  problems: Diagnostic[];
}

export class Match {
  readonly store;
  private queue: Input[] = [];
  private sending = Promise.resolve();
  /** Counts pauses and resumptions, so that what an earlier one began can tell that it is out of date. */
  private turn = 0;
  /** Ends the countdown early. */
  hurry = (): void => undefined;

  constructor(
    readonly started: Started,
    readonly offer: Offer,
  ) {
    const { frame } = started;
    this.store = createStore<State>(() => ({
      phase: "paused",
      count: COUNT,
      frame,
      events: frame.events,
      problems: [],
    }));
  }

  private get state(): State {
    return this.store.getState();
  }

  /** Inputs go in order. Those made while one call is under way share the next. */
  send(input: Input): Promise<void> {
    this.queue.push(input);
    return (this.sending = this.sending.then(async () => {
      if (this.queue.length) await this.ask("play/send", { inputs: this.queue.splice(0) });
    }));
  }

  private async ask(name: string, body: object): Promise<void> {
    try {
      this.show(await call<Frame>(name, { id: this.started.id, heard: this.state.events.length, ...body }));
    } catch (error) {
      if (this.state.phase === "over") return;
      if (error instanceof CallError) this.pause();
      this.halt(problemsOf(error));
    }
  }

  private show(frame: Frame): void {
    const { frame: old, events } = this.state;
    if (frame.version < old.version || (frame.version === old.version && frame.seconds < old.seconds)) return;
    this.store.setState({
      frame: frame.version === old.version ? { ...old, seconds: frame.seconds } : frame,
      events: frame.events.length ? [...events.slice(0, frame.from), ...frame.events] : events,
      ...(frame.ending && { phase: "over" }),
    });
  }

  private halt(problems: Diagnostic[] = []): void {
    this.turn += 1;
    this.store.setState({ phase: "paused", problems });
  }

  pause(): void {
    if (this.state.phase === "paused" || this.state.phase === "over") return;
    this.halt();
    void this.send({ pause: true });
  }

  /** Counts down, and then follows the game until it is paused or over. */
  async resume(): Promise<void> {
    if (this.state.phase !== "paused") return;
    const turn = (this.turn += 1);
    const holds = (): boolean => turn === this.turn && this.state.phase !== "over";
    this.store.setState({ phase: "counting", count: COUNT, problems: [] });
    const hurried = new Promise<boolean>((done) => (this.hurry = () => done(true)));
    await this.send({ pause: true });
    for (let count = COUNT; count > 0 && holds(); count--) {
      this.store.setState({ count });
      if (await Promise.race([hurried, new Promise((done) => setTimeout(done, COUNT_MS))])) break;
    }
    if (holds()) await this.send({ pause: false });
    if (holds()) this.store.setState({ phase: "running" });
    while (holds()) {
      await this.ask("play/wait", { version: this.state.frame.version });
      if (holds() && this.state.frame.isPaused) this.halt();
    }
  }

  leave(): void {
    this.turn += 1;
    this.store.setState({ phase: "over" });
    call("play/leave", { id: this.started.id }).catch(() => undefined);
  }
}

export interface BoardProps extends State {
  match: Match;
}
