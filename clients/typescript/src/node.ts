import { createHash, randomUUID } from "node:crypto";
import { mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { QueueStorage } from "./storage.js";

/** Keeps each user's queue in a file of this directory, which is created if need be. */
export function fileStorage(directory: string): QueueStorage {
  // A user's id may hold any character, and some file systems ignore letter case.
  const pathOf = (key: string) => join(directory, `${createHash("sha256").update(key).digest("hex")}.json`);
  return {
    async getItem(key) {
      try {
        return await readFile(pathOf(key), "utf8");
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
        throw error;
      }
    },
    async setItem(key, value) {
      await mkdir(directory, { recursive: true });
      await replace(pathOf(key), value);
    },
  };
}

/** A crash leaves either the old content or the new. */
async function replace(path: string, content: string): Promise<void> {
  const temporary = `${path}.${randomUUID()}`;
  const file = await open(temporary, "w", 0o600);
  try {
    try {
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
