// The server's messages are also the command line's, and may end in advice that a phone cannot follow.

// A sentence, or the part of one after ", or" or a colon, that names a flag or a command.
const COMMAND_ADVICE = /(?:, or |: |\. |^)[^.:,]*(?: --[a-z]|`crokicam |crokicam serve)[^.]*/g;

/** The message without its advice for the command line. */
export function withoutCommands(message) {
  const rest = message.replace(COMMAND_ADVICE, "");
  return rest.replace(/^\.\s*/, "") || message;
}
