// Preact and htm, for every page. Values in an html`` template become text or attributes, never markup.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, render } from "../vendor/preact.js";
export {
  useContext,
  useEffect,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
} from "../vendor/preact-hooks.js";

export const html = htm.bind(h);

/** Joins class names, leaving out those that are false or empty. */
export const classes = (...names) => names.filter(Boolean).join(" ");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
