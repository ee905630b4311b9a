// The bundler gives a spec as its text.
declare module "*.ways" {
  const text: string;
  export default text;
}
