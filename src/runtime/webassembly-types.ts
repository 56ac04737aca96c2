/** TypeScript declares these only in its DOM library, which a Node project may leave out. Ours merge with those. */
declare global {
  namespace WebAssembly {
    interface Memory {}
    interface Module {}
  }
}

export {};
