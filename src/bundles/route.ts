export { principlesCited, principlesInvoked } from '../route/principles';
export { route } from '../route/router';
