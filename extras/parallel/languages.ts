// Language codes, as files and people write them.

const known = new Map<string, string>();

/** The same for all codes of a language in one script: "de", "deu" and "DE_at" are "de-Latn". */
export function languageOf(code: string): string {
  if (!known.has(code)) {
    try {
      const { language, script } = new Intl.Locale(code.replaceAll("_", "-")).maximize();
      known.set(code, `${language}-${script}`);
    } catch {
      known.set(code, code);
    }
  }
  return known.get(code)!;
}

const plain = (code: string): string => code.toLowerCase().replaceAll("_", "-");

/** For each wanted language, the code that is offered for it: itself, or else another of its variants. */
export function chooseLanguages(
  offered: readonly string[],
  wanted: readonly string[],
): (string | undefined)[] {
  const exact = wanted.map((code) => offered.find((one) => plain(one) === plain(code)));
  const others = offered.filter((one) => !exact.includes(one));
  return wanted.map(
    (code, at) =>
      exact[at] ??
      others.find((one) => languageOf(one) === languageOf(code)) ??
      others.find((one) => plain(one).startsWith(`${plain(code)}-`)),
  );
}
