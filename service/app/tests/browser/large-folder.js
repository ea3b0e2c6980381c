// A backlog of 2,000 small files.

export const LARGE = 2000;
export const settings = { DZ_EMBED_MODEL: "off" };

export function prepare(daemon) {
  for (let number = 0; number < LARGE; number++) {
    const date = `2025-${String((number % 12) + 1).padStart(2, "0")}-${10 + (number % 18)}`;
    daemon.drop(`file-${number}.txt`, `Juniper Market\nRECEIPT\nDate: ${date}\nTotal $${number + 1}.00\nPaid by card\nThank you for your purchase\n`);
  }
}
