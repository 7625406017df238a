// Asks for a log. It is JavaScript because <log-pane> runs it in the host's page. www/src/app/remote reads the outcome.

/**
 * Gives the response in a form that can be posted, or `{ problem }`. It does not reject.
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ body?: ReadableStream | null } & Record<string, unknown>>}
 */
export async function requestLog(url, signal) {
  let violated = false;
  const notice = (/** @type {SecurityPolicyViolationEvent} */ event) => {
    const { disposition, effectiveDirective, blockedURI } = event;
    violated ||= disposition === "enforce" && effectiveDirective === "connect-src" && url.startsWith(blockedURI);
  };
  /** Browsers do not say why a request failed, so a second one of another kind has to tell. */
  const probe = (/** @type {RequestInit} */ options) =>
    fetch(url, { ...options, signal }).then(
      (response) => (response.body?.cancel(), response.type),
      () => "error",
    );
  async function diagnose() {
    if (!/^https?:/.test(url)) return "scheme";
    if (url.startsWith("http:") && location.protocol === "https:") return "insecure";
    // The violation's event can follow the rejection.
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (violated) return (await probe({ redirect: "manual" })) === "opaqueredirect" ? "redirect" : "policy";
    return (await probe({ mode: "no-cors", method: "HEAD" })) === "opaque" ? "cors" : "network";
  }

  document.addEventListener("securitypolicyviolation", notice);
  try {
    const { status, redirected, headers, body } = await fetch(url, { signal });
    return {
      status,
      redirected,
      body,
      type: headers.get("content-type"),
      disposition: headers.get("content-disposition"),
      length: headers.has("content-encoding") ? 0 : Number(headers.get("content-length")),
      modified: Date.parse(headers.get("last-modified") ?? "") || Date.now(),
    };
  } catch {
    return { problem: await diagnose() };
  } finally {
    document.removeEventListener("securitypolicyviolation", notice);
  }
}
