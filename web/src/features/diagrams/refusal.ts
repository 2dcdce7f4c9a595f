/** An edit that is not made. Its message tells the author why. */
export class Refusal extends Error {}
