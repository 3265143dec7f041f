import { request } from "../api.js";
import { clearRefusal, toast } from "./toast.js";

/** Resolves to the board's answer, or shows why it refused and resolves to null. */
export async function attempt(method, path, body) {
  clearRefusal();
  try {
    return (await request(method, path, body)) ?? {};
  } catch (error) {
    toast(error.message, "bad");
    return null;
  }
}

export const changeSettings = (changes) => attempt("PATCH", "/settings", changes);
