// A file's name is its path from the opened folder, or `builtin:NAME/PATH`, or `recorded:RECORDING|NAME`.

export const isBuiltIn = (name: string): boolean => name.startsWith("builtin:");
export const isRecorded = (name: string): boolean => name.startsWith("recorded:");
export const isOnDisk = (name: string): boolean => !isBuiltIn(name) && !isRecorded(name);
export const baseName = (file: string): string => file.split(/[/|]/).at(-1) ?? file;
export const extensionOf = (file: string): string => /\.([^./]+)$/.exec(file)?.[1]?.toLowerCase() ?? "";

export function scenarioFile(scenario: string): string {
  return isBuiltIn(scenario) ? `${scenario}/${scenario.slice("builtin:".length)}.toml` : scenario;
}
