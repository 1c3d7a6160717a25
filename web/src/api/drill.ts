// The calls that keep a player's progress: see docs/api.md.
export interface DrillCalls {
  progress: [object, object];
}
