import { useResource } from "../../parts/use-resource.js";

const POLL_MS = 700;
const RESTING_STAGES = ["received", "done", "failed"];

/** The board's limits and uploads, kept up to date while any is on the move. */
export function useUploads() {
  const isMoving = ({ stage }) => !RESTING_STAGES.includes(stage);
  return useResource("/uploads", null, (value, error) => (error || value?.uploads.some(isMoving)) && POLL_MS);
}
