// What a phone remembers between visits. With storage switched off it forgets, and the pages still work.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`crokicam-hall-${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`crokicam-hall-${name}`, JSON.stringify(value));
  } catch {
    // It is only a convenience.
  }
  return value;
}
