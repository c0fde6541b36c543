declare module '*.wasm' {
  /** Where the file can be read: on disk, or inside the executable. */
  const path: string
  export default path
}

declare module '*.min.js' {
  const text: string
  export default text
}

declare module '*.mjs' {
  const text: string
  export default text
}

declare module '*.py' {
  const text: string
  export default text
}

declare module '*.client.js' {
  const text: string
  export default text
}

declare module '*.css' {
  const text: string
  export default text
}
