export const HOST: string;
export function freePort(): Promise<number>;
export function jobServerCommand(port: number): [command: string, args: string[]];
