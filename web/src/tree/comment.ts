// A comment as PGN has it: the writer's text, with commands such as [%cal Ge2e4] or [%eval 0.3].

const COMMAND = / ?\[%(\w+)(\s[^[\]]*)?\]/g;

export const textOf = (comment = ''): string => comment.replace(COMMAND, '').trim();

export const commandsOf = (comment = ''): [name: string, value: string][] =>
  [...comment.matchAll(COMMAND)].map(([, name = '', value = '']) => [name, value.trim()]);

export const commandOf = (comment: string | undefined, name: string): string | undefined =>
  commandsOf(comment).find(([other]) => other === name)?.[1];

export function commentOf(text: string, commands: [string, string][]): string | undefined {
  const written = commands.map(([name, value]) => `[%${name}${value && ' '}${value}]`).join('');
  return [text, written].filter(Boolean).join(' ') || undefined;
}

export const withText = (comment: string | undefined, text: string): string | undefined =>
  commentOf(text, commandsOf(comment));

// Without a value, it removes the command.
export function withCommand(
  comment: string | undefined,
  name: string,
  value?: string,
): string | undefined {
  const others = commandsOf(comment).filter(([other]) => other !== name);
  return commentOf(textOf(comment), value ? [...others, [name, value]] : others);
}
