import { useResource } from "../../parts/use-resource.js";
import { useEffect } from "../../ui.js";

const POLL_MS = 700;
const RESTING_STAGES = ["received", "done", "failed"];

/** The board's limits and uploads, kept up to date while any is on the move. */
export function useUploads() {
  const resource = useResource("/uploads");
  const { value, error, reload } = resource;
  useEffect(() => {
    if (!error && !value?.uploads.some(({ stage }) => !RESTING_STAGES.includes(stage))) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [resource.answers]);
  return resource;
}
