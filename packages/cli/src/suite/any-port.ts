/** Where the services of `up` listen, so that two suites run side by side. */
export const ANY_PORT = "127.0.0.1:0";
